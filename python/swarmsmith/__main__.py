from swarmsmith.cli import main

main()
