# The site generators and the second browser in which tests/hosts tries the widget.
PACKAGES += $(if $(filter test%,$(MAKECMDGOALS)),mkdocs mkdocs-material python3-sphinx firefox-esr)
