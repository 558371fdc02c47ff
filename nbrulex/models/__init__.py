"""Any model as a function from rows to labels. Each library has a file for its particulars."""
