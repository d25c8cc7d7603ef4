"""Bytes to rows and back: JSON, delimited text, Excel, Arrow and archives."""
