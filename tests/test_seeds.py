from tests.support import SEEDS


def test_counts(etl, database):
    summary = etl("load", SEEDS).splitlines()
    assert summary[1] == "  Heaviest files:"
    assert "RefDepthToSpaceWorkload.cpp  42 headers" in summary[2]
    assert ("5 maps, 288 areas" in summary[5], len(summary)) == (True, 10)
    assert etl.rows("SELECT count(*) FROM areas") == [(288,)]
    assert etl.rows("SELECT count(DISTINCT header) FROM transitive_includes") == [(57,)]
    roots = etl.rows("SELECT file, header_count, unnamed_count FROM file_summary WHERE path > ''")
    assert {file.rpartition("/")[2]: counts for file, *counts in roots} == {
        "BaseMemoryManager.cpp": [40, 38],
        "ProfilingOptionsConverter.hpp": [27, 24],
        "RefDepthToSpaceWorkload.cpp": [42, 32],
        "NeonBackendModelContext.hpp": [28, 23],
        "SampleDynamicTensorHandleFactory.hpp": [12, 17],
    }
    includers = {row["file"] for row in etl.json("includers", "Types.hpp")}
    assert {file for file, *_ in roots} <= includers


def test_why_follows_deduced_includes(etl, database):
    etl("load", SEEDS)
    steps = etl.json("why", "BaseMemoryManager.cpp", "Profiling.hpp")
    assert [(step["header"], step["evidence"]) for step in steps] == [
        ("BaseMemoryManager.hpp", "deduced"),
        ("WorkloadFactory.hpp", "deduced"),
        ("Workload.hpp", "deduced"),
        ("Profiling.hpp", "deduced"),
    ]


def test_an_area_keeps_its_number_coordinates_link_and_file(etl, database):
    etl("load", SEEDS / "004_bf03e8a3985e5e67.txt")
    query = """
        SELECT node_number, x1, y1, x2, y2, href, title, label
        FROM areas JOIN links USING (link_id) LEFT JOIN files USING (file_id)
        WHERE position IN (3, 5) ORDER BY position
    """
    link = "$_i_tensor_handle_factory_8hpp.html"
    assert etl.rows(query) == [
        (7, 733, 109, 959, 151, link, " ", "ITensorHandleFactory.hpp"),
        (5, 61, 423, 159, 449, None, " ", None),
    ]


def test_the_largest_map_and_headers_without_a_map_are_partial(etl):
    etl("load", SEEDS)
    likely = etl.rows("SELECT file FROM file_summary WHERE completeness = 'likely'")
    assert len(likely) == 4
    assert "may be short" in etl("headers", "BaseMemoryManager.cpp")
    assert "may be short" in etl("headers", "Types.hpp")
    assert "may be short" not in etl("headers", "NeonBackendModelContext.hpp")
