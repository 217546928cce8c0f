from django import template

from tournaments.ladders import bot_report

register = template.Library()
register.simple_tag(bot_report.recent_faults)
register.simple_tag(bot_report.is_playing)
