"""What comes in: downloads and gradebooks, as Canvas, Moodle and people make them."""
