"""The typed records and errors that all the other packages pass around."""
