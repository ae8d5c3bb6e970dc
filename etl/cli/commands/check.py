"""The command that holds a snapshot to rules."""

from pathlib import Path

import click

from etl.cli.options import with_output, with_snapshot
from etl.cli.output import Output
from etl.query.snapshot import LoadedSnapshot


@click.command()
@click.argument(
    "rules", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--baseline", metavar="NAME", help="Fail only on what is worse than in this snapshot."
)
@click.option("--allow-unsettled", is_flag=True, help="Pass if the data shows no certain breach.")
@with_output()
@with_snapshot
def check(
    snapshot: LoadedSnapshot,
    rules: Path | None,
    baseline: str | None,
    allow_unsettled: bool,
    form: str,
) -> Output:
    """Hold a snapshot to the RULES in a TOML file, or to a baseline.

    Exits with 1 if a rule is breached, or if the data is too incomplete to settle it. With
    --baseline and no RULES, the one rule is that the sources which both snapshots have grow by at
    most 1% in total.

    \b
    Example:
      etl check rules.toml
      etl check --baseline main --snapshot my-branch --format markdown
    """
    from etl.cli.wording.verdicts import output_of_verdict
    from etl.query.check import check
    from etl.query.check.rules import DEFAULT_RULES, read_rules

    if rules is None and baseline is None:
        raise click.UsageError("Give a RULES file, or --baseline, or both.")
    if baseline == snapshot.name:
        raise click.UsageError(f"{baseline} is its own baseline, so nothing could fail.")
    verdict = check(
        snapshot,
        read_rules(rules) if rules else DEFAULT_RULES,
        None if baseline is None else LoadedSnapshot(snapshot.session, baseline),
    )
    return output_of_verdict(verdict, form, allow_unsettled=allow_unsettled)
