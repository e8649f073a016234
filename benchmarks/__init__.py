"""Each module measures one thing beside its baseline. `make bench` runs them all."""
