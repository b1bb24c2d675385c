from django.urls import path

from coaching.views import allowed_hosts, bedroom

urlpatterns = [
    path("me/connections/bedroom/", bedroom.bedroom, name="bedroom"),
    path("me/connections/bedroom/address/", bedroom.connect, name="connect_home"),
    path("me/connections/bedroom/sensors/", bedroom.sensors, name="home_sensors"),
    path("me/connections/bedroom/devices/<slug:appliance>/", bedroom.opt_in, name="home_opt_in"),
    path("me/connections/bedroom/refresh/", bedroom.sync_now, name="sync_home"),
    path("me/connections/bedroom/leave/", bedroom.disconnect, name="disconnect_home"),
    path("vendors/home-assistant/", allowed_hosts.allowed_hosts, name="allowed_hosts"),
    path("vendors/home-assistant/<int:pk>/remove/", allowed_hosts.disallow_host, name="disallow_host"),
]
