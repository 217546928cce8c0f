"""The web server. No client, however slow, holds a thread that draws pages.

uvicorn speaks HTTP on an event loop. A request is read there into a spool, and only when it is
whole does Django get it, on a thread. The answer goes into another spool, from which the loop sends
it at the client's pace. Django's own ASGI handler would start a thread and a database connection
for every request, take a body of any size, and hold a streamed answer whole in memory.
"""
