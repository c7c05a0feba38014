from twisted.application.service import ServiceMaker

marabunta = ServiceMaker("Marabunta", "marabunta.daemon.options", "A space-battle server for contests.", "marabunta")
