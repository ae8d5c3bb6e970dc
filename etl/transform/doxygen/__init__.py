"""From the documents of one Doxygen run to facts. Start at `gather.py`, which has the steps.

documents/      which documents are of the latest run, and what is wrong with the others
files/          one number and one label for each file, however the documents refer to it
lists/          the direct includes that Doxygen recorded, on a file's page or in its XML
maps/           what the boxes of its graphs add, where lists are missing
listings/       what the text of the files adds: lines, conditions, and what Doxygen got wrong
statements.py   all that the lists and maps state, as columns
conclusions.py  statements and listings to facts, with `doubts.py` for why one is not exact
rows.py         the tables that describe the site itself
"""
