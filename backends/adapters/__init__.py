"""Adapters to engines that the user installs. Each translates the contract, and repairs nothing."""
