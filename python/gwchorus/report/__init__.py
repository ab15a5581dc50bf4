"""`chorus report`: a page of figures and tables. Every physical quantity comes from the C code."""
