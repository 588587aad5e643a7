# The site generators and the second browser in which tests/hosts tries the widget.
PACKAGES += $(call for_goals,test%,mkdocs mkdocs-material python3-sphinx firefox-esr)
