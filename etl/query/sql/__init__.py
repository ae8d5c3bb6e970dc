"""SQL that the user chose: their own, or a recipe of the cookbook."""
