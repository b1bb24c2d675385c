from django.urls import path

from coaching.bedroom.views import allowed_hosts, member

urlpatterns = [
    path("me/connections/bedroom/", member.bedroom, name="bedroom"),
    path("me/connections/bedroom/address/", member.connect, name="connect_home"),
    path("me/connections/bedroom/sensors/", member.sensors, name="home_sensors"),
    path("me/connections/bedroom/devices/<slug:appliance>/", member.opt_in, name="home_opt_in"),
    path("me/connections/bedroom/refresh/", member.sync_now, name="sync_home"),
    path("me/connections/bedroom/leave/", member.disconnect, name="disconnect_home"),
    path("vendors/home-assistant/", allowed_hosts.allowed_hosts, name="allowed_hosts"),
    path("vendors/home-assistant/<int:pk>/remove/", allowed_hosts.disallow_host, name="disallow_host"),
]
