"""Practice: seeded exercises with checked answers, and worksheets of them."""

from treetutor_app.views.practice.choosing import chosen_exercise
from treetutor_app.views.practice.record import keep_attempts, show_tally
from treetutor_app.views.practice.view import practice_tabs

practice_tabs(chosen_exercise())
show_tally()
keep_attempts()
