"""Builds the manual: ``sphinx-build -W docs build/site``."""

import bayesnet

project = "bayesnet"
author = copyright = "The bayesnet developers"
release = bayesnet.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
myst_heading_anchors = 3
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # The docstrings give the types.
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_rtype = False
