// Package install proves, from outside the checkout, each way of getting Buttonwood.
// Its tests compile everything several times over, so they run only when CI is set.
package install
