package app

import (
	"context"
	"os"

	"github.com/buttonwood-go/buttonwood/framework/internal/ops/doctor"
)

type doctorCommand struct{}

func (doctorCommand) Run(ctx context.Context, p *program) error {
	config, err := p.configured()
	return doctor.Run(ctx, config, err, os.Stdout)
}
