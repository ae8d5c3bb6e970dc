"""The path of each file, from the documents that show most of it."""

from etl import page_names
from etl.transform.doxygen.documents.current import Current
from etl.transform.doxygen.files.catalog import Catalog


def catalog_files(current: Current) -> Catalog:
    """Gives a catalog of the files that have a page, a listing or an entry in the index."""
    catalog = Catalog()
    for key, described in (current.pages | current.compounds).items():
        catalog.offer_path(catalog.project_file(key), described.entry.path)
    for key, listed in current.listings.items():
        if key not in current.compounds:
            catalog.offer_path(catalog.project_file(key), listed.path)
    entries = current.html_index.entries if current.html_index else []
    has_paths = current.html_index is not None and current.html_index.has_paths
    # The index's tree can start below the top of the paths that the pages give.
    tops = {
        path.removesuffix(entry.path)
        for entry in entries
        if (path := catalog.paths.get(catalog.by_key.get(entry.key, -1), "")).endswith(entry.path)
    }
    top = tops.pop() if len(tops) == 1 else ""
    for entry in entries:
        if entry.key not in current.compounds and (has_paths or page_names.is_opaque(entry.key)):
            catalog.offer_path(catalog.project_file(entry.key), top + entry.path)
    for key in current.indexed or ():
        catalog.project_file(key)
    return catalog
