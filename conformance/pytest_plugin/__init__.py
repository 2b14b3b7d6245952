"""The tests that the pytest plugin adds. `-p conformance.pytest_plugin` names the plugin itself."""

pytest_plugins = ["gpuconform.pytest_plugin"]
