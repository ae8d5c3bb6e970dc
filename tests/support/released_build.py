"""The build whose snapshot is in the databases that version 0.2 wrote."""

FLAGS = "-nostdinc -isystem ../system"
SYSTEM = {
    "system/list": "#pragma once\n#include <bits.h>\nint list;\n",
    "system/bits.h": "int b;\n",
}
FILES = {
    "one.c": '#define WIDE\n#include "core.h"\n#include <list>\nint one;\n',
    "two.c": '#include "core.h"\n#include "util.h"\n#include "core.h"\nint two;\n',
    "failing.c": '#include "util.h"\n#include "generated.h"\n',
    "core.h": '#pragma once\n#ifdef WIDE\n#include "util.h"\nint wide;\n#endif\nint core;\n',
    "util.h": "#pragma once\n#include <list>\nint util;\n",
}
