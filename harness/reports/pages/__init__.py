"""What the class page and the students' pages are made of."""
