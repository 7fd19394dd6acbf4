package plain

// Near reports whether two names differ, apart from what Fold ignores, by no more than a slip of the fingers:
// one letter added, dropped, changed or swapped with the next, or two of those in a long name.
func Near(a, b string) bool {
	x, y := []rune(Fold(a)), []rune(Fold(b))
	const longName = 8
	if max(len(x), len(y)) >= longName {
		return within(x, y, 2)
	}
	return within(x, y, 1)
}

func within(a, b []rune, slips int) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 || slips == 0 {
		return len(a)+len(b) <= slips
	}
	slips--
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return within(a[1:], b, slips) || within(a, b[1:], slips) || within(a[1:], b[1:], slips) || swapped && within(a[2:], b[2:], slips)
}
