import gc

# A record is thousands of short-lived objects. At Python 3.11's threshold of 700, collecting them took up to a tenth
# of an upload's time.
gc.set_threshold(20_000)
