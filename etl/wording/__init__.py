"""The sentences that the commands, the report and Datasette share."""
