package main

import (
	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/report"
	"github.com/kafkasim/kafkasim/scenarios"
)

func newListCommand() *cobra.Command {
	var asJSON, namesOnly bool
	cmd := &cobra.Command{
		Use:     "list",
		GroupID: groupScenarios,
		Short:   "List the embedded scenarios",
		Example: `  kafkasim list
  kafkasim run $(kafkasim list --names)`,
		Args:              needs(0, 0, "no arguments"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON {
				return report.JSON(cmd.OutOrStdout(), scenarios.Catalogue())
			}
			out := report.NewTerminal(cmd.OutOrStdout())
			if namesOnly {
				out.Lines(scenarios.Names()...)
			} else {
				out.Catalogue(scenarios.Catalogue())
			}
			return out.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	cmd.Flags().BoolVar(&namesOnly, "names", false, "print only the names")
	return cmd
}

func newShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show NAME",
		GroupID: groupScenarios,
		Short:   "Print an embedded scenario, as a starting point for your own",
		Example: "  kafkasim show leader-change > mine.yaml",
		Args:    needs(1, 1, "the name of an embedded scenario"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			names, _ := completeScenario(cmd, args, typed)
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := scenarios.Source(args[0])
			if err == nil {
				_, err = cmd.OutOrStdout().Write(source)
			}
			return err
		},
	}
}
