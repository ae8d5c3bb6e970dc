"""The distinct links of a site's boxes, and the files that they lead to."""

from collections import defaultdict
from itertools import chain, count

import numpy as np

from etl import page_names
from etl.records.arrays import NONE, Ints
from etl.records.doxygen import Link, Map
from etl.transform.doxygen.files.catalog import Catalog


class Links:
    """Links repeat hundreds of times, so each is interpreted once."""

    def __init__(self, maps: list[Map], catalog: Catalog) -> None:
        numbering: defaultdict[Link, int] = defaultdict(count().__next__)
        sizes = [len(map_.links) for map_ in maps]
        boxes = chain.from_iterable(map_.links for map_ in maps)
        ids = np.fromiter(map(numbering.__getitem__, boxes), np.int32, sum(sizes))
        ends = np.cumsum(sizes).tolist()

        self.ids: list[Ints] = [ids[end - n : end] for end, n in zip(ends, sizes, strict=True)]
        self.values = list(numbering)
        self.files = np.full(len(numbering), NONE, np.int32)
        self.leaves_file_pages = np.zeros(len(numbering), np.bool_)
        self.undocumented: set[int] = set()
        for link, (href, _) in enumerate(self.values):
            if href:
                self._follow(link, href, catalog)

    def _follow(self, link: int, href: str, catalog: Catalog) -> None:
        name = page_names.stem(href)
        is_page = name in catalog.by_key
        is_file = is_page or page_names.without_listing(name) in catalog.by_key
        if "#" in href or (not is_file and page_names.is_other_page(name)):
            self.leaves_file_pages[link] = True
        elif name and page_names.is_local(href):
            key = name if is_page else page_names.without_listing(name)
            self.files[link] = file = catalog.project_file(key)
            if key != name:
                self.undocumented.add(file)
