"""The command that plans a faster build."""

import click

from etl.cli.options import jobs_option, snapshot_option, with_database, with_output
from etl.cli.output import Output
from etl.database.address import Database
from etl.query.snapshot import open_snapshot


@click.command()
@click.option("-o", "--output", metavar="FILE", help="The CMake file to write.")
@click.option(
    "--group-size",
    type=click.IntRange(min=1),
    metavar="N",
    default=8,
    show_default=True,
    help="The most sources to compile as one.",
)
@click.option("--no-unity", is_flag=True, help="Make no groups.")
@click.option("--no-pch", is_flag=True, help="Precompile no headers.")
@jobs_option
@with_output()
@with_database
@snapshot_option
def plan(
    database: Database,
    snapshot: str | None,
    output: str | None,
    group_size: int,
    no_unity: bool,
    no_pch: bool,
    jobs: int | None,
    form: str,
) -> Output:
    """Plan a faster build, from groups of sources and precompiled headers, and prove it.

    This RUNS the commands of the compile_commands.json that the snapshot was loaded from, and
    takes a few times as long as a clean build. No source is edited. Ctrl-C keeps what has been
    proved.

    \b
    Example:
      etl plan -o plan.cmake
      cmake -B build -DCMAKE_PROJECT_INCLUDE=$PWD/plan.cmake
    """
    from etl.cli.wording.plans import planned
    from etl.trials.plan.request import request_for

    if no_unity and no_pch:
        raise click.UsageError("With both --no-unity and --no-pch there is nothing to plan.")
    if output == "-":
        raise click.UsageError("The table goes to standard output, so -o needs a file's name.")
    with open_snapshot(database, snapshot) as opened:
        request = request_for(
            opened, group_size=1 if no_unity else group_size, may_precompile=not no_pch, jobs=jobs
        )
    return planned(request, output, form)
