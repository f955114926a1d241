"""Sphinx's settings for the web edition. Run build.py, which gathers the pages."""

project = html_title = "Priors for Scales and Correlations"
author = "The covcourse authors"
copyright = "2026, under the MIT licence. The sleep study's data are under the GPL"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_copybutton",
    "covcourse.authoring.frames",
    "excerpts",
    "formulas",
    "outputs",
]
suppress_warnings = ["toc.not_included"]  # Such as a data folder's README: links lead there.
default_role = "code"

nb_execution_mode = "off"  # The saved outputs are what nbval tests.
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_use_ivar = True

html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "navbar_persistent": []}
html_context = {"default_mode": "auto"}
html_css_files = ["course.css"]
html_js_files = ["arithmetic.js", "saved.js", "questions.js", "search.js", "phone.js"]
html_show_search_summary = False  # search.js writes the excerpts.
html_copy_source = False
mathjax_path = "mathjax/tex-chtml-full.js"
