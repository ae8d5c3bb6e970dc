"""The cores that there are to use, and the sizes past which input is refused."""

import os
import sys

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

DOCUMENT_BYTES = 100_000_000
PAGE_TAGS = 2_000_000
LISTING_LINES = 500_000
LISTING_CHARACTERS = 20_000_000  # of code, without its markup

# An archive may expand to whichever of these is larger.
ARCHIVE_BYTES = 1_000_000_000
ARCHIVE_RATIO = 200

TRANSITIVE_PAIRS = 100_000_000

# Each snapshot owns a range of ids this wide, so loaders never compete for them.
IDS_PER_SNAPSHOT = 10_000_000

COMPILATION_DATABASE_BYTES = 250_000_000
COMMAND_BYTES = 1_000_000  # of one command, and again of all its response files
RESPONSE_FILE_DEPTH = 16
COMPILER_OUTPUT_BYTES = 100_000_000
PREPROCESSOR_SECONDS = 60
COMPILER_SECONDS = 600
CACHE_BYTES = 500_000_000  # of all builds together

# Of one file of C text: how deep its #if groups nest, and how many #include and #if lines it has.
CONDITION_DEPTH = 256
DIRECTIVES = 100_000
