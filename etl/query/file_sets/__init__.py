"""What each of many files pulls in, and how much that weighs, without reading every pair."""
