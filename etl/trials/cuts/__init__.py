"""The search for `#include` lines that can go, for `etl cuts --verify`."""
