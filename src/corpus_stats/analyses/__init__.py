"""The questions that an audit asks, a folder for each. `pipeline/order.py` lists them."""
