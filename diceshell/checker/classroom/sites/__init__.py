"""The course sites. To add one, describe it in a module beside these, and list it here."""

from diceshell.checker.classroom.sites.blackboard import BLACKBOARD
from diceshell.checker.classroom.sites.canvas import CANVAS
from diceshell.checker.classroom.sites.moodle import MOODLE

# A name can fit two sites. Canvas's pattern is the loosest, so it comes last.
SITES = {site.name: site for site in (MOODLE, BLACKBOARD, CANVAS)}
