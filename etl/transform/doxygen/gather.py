"""From a site's documents to what they state, step by step."""

from functools import partial

from etl.records.doxygen import Site
from etl.records.snapshot import Heading, Options
from etl.transform.doxygen.conclusions import conclude
from etl.transform.doxygen.documents.current import current_files, report_empty_run
from etl.transform.doxygen.documents.problems import Problems
from etl.transform.doxygen.files.labels import describe_files
from etl.transform.doxygen.files.paths import catalog_files
from etl.transform.doxygen.listings.mentions import find_mentions
from etl.transform.doxygen.lists.contradictions import settle_contradictions
from etl.transform.doxygen.lists.entries import Resolver
from etl.transform.doxygen.lists.resolving import resolve_lists
from etl.transform.doxygen.maps.boxes import name_boxes
from etl.transform.doxygen.maps.placement import place_maps
from etl.transform.doxygen.rows import site_rows
from etl.transform.doxygen.statements import collect_statements, drawn_edges
from etl.transform.facts import Gathered


def gather(site: Site, options: Options) -> Gathered:
    """Gives a site's files and its own rows, and the way to its facts."""
    problems = Problems(site.documents)
    current = current_files(site.documents, problems)
    catalog = catalog_files(current)

    # What Doxygen recorded. Maps help to resolve the lists, and lists to name the maps' boxes.
    placed_maps, links, skipped_graphs = place_maps(current, catalog, options.direction, problems)
    resolver = Resolver(current, links.undocumented, catalog)
    lists = resolve_lists(current, placed_maps, resolver, catalog, problems)
    placed_maps = settle_contradictions(placed_maps, lists, catalog, problems)
    name_boxes(placed_maps, links, lists, catalog)

    # What the text of the files says.
    drawn, _ = drawn_edges(placed_maps, catalog)
    mentions = find_mentions(current, lists, drawn, resolver, catalog)

    statements = collect_statements(placed_maps, lists, mentions, current, catalog)
    files = describe_files(catalog, statements.in_use, mentions.listings, options.strip_prefixes)
    if not files and not problems.found:
        report_empty_run(current, problems)

    heading = Heading(
        origin=site.origin,
        options=options,
        project=current.most_stated("project"),
        version=current.most_stated("version"),
        doxygen_version=current.most_stated("doxygen_version"),
        skipped_graphs=site.origin.other_graphs + skipped_graphs,
        problems=problems.found,
        has_every_file=current.has_every_file,
        has_includes=len(statements.maps.files) + len(statements.stated) + len(mentions.found) > 0,
    )
    own_rows = site_rows(current, placed_maps, links)
    return Gathered(heading, files, own_rows, partial(conclude, statements, mentions, files))
