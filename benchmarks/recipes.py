"""Times every recipe, and every view as users filter it, on a database that is already loaded.

    python -m benchmarks.recipes DATABASE OLD NEW

Each time is also given as a ratio to that of listing the headers of the heaviest source.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial

from etl.database import bundled_sql
from etl.database.address import Database
from etl.database.reading import Session, reading
from etl.query.affected import affected
from etl.query.snapshot import LoadedSnapshot
from etl.query.sql.recipes import recipes, run_recipe

_RUNS = 3
_LONGEST_LIST = """
SELECT file FROM file_summary WHERE snapshot = :snapshot AND file_kind = 'source'
ORDER BY header_count DESC LIMIT 1"""
_MOST_USED = """
SELECT header FROM header_impact WHERE snapshot = :snapshot AND header_kind = 'header'
ORDER BY source_count DESC LIMIT 1"""


def _questions(session: Session, old: str, new: str) -> Iterator[tuple[str, Callable[[], object]]]:
    """Gives each question with its name. The first is the yardstick."""
    ((source,),) = session.run(_LONGEST_LIST, snapshot=new).rows
    ((header,),) = session.run(_MOST_USED, snapshot=new).rows
    values = {"snapshot": new, "old": old, "new": new, "directory": "."}
    values |= {"source": source, "file": source, "header": header}

    views = bundled_sql.read_all("views")
    for view in sorted(views, key=lambda view: view != "transitive_includes"):
        columns = session.run(f"SELECT * FROM {view} LIMIT 0").columns
        for column in (c for c in columns if c in ("source", "file", "header")):
            query = f"SELECT * FROM {view} WHERE snapshot = :snapshot AND {column} = :{column}"
            yield f"{view} by {column}", partial(session.run, query, **values)
    for recipe in recipes().values():
        given = {parameter: values[parameter] for parameter in recipe.parameters}
        yield recipe.name, partial(run_recipe, session, recipe, given)
        if "snapshot" in given:
            given = given | {"snapshot": ""}
            yield f"{recipe.name}, as SQL on all", partial(session.run, recipe.statement, **given)
    for name, path in (("a header", header), ("a new header", "new/header.h")):
        yield f"affected, by {name}", partial(affected, LoadedSnapshot(session, new), [path])


def _seconds(question: Callable[[], object]) -> float:
    start = time.perf_counter()
    question()
    return time.perf_counter() - start


def main() -> None:
    """Prints the best of a few runs of each question."""
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("database", "old", "new"):
        parser.add_argument(name)
    options = parser.parse_args()
    with reading(Database(options.database)) as session:
        yardstick = None
        for name, question in _questions(session, options.old, options.new):
            seconds = min(_seconds(question) for _ in range(_RUNS))
            yardstick = yardstick or seconds
            print(f"{1000 * seconds:9.1f} ms {seconds / yardstick:8.1f}x  {name}", flush=True)


if __name__ == "__main__":
    main()
