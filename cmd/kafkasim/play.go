package main

import (
	"github.com/spf13/cobra"
)

func pick(cmd *cobra.Command, _ []string) error { return cmd.Help() }
