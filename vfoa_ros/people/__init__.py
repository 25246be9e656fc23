"""One name for each person, however often their tracker renames them."""
