package faults_test

// The bot in testdata imports this, where go mod tidy does not look.
import _ "github.com/buttonwood-go/buttonwood/framework/app"
