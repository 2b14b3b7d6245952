import signal

# A background job inherits an ignored SIGINT, and would pass that on to the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
