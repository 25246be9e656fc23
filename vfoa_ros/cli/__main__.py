"""Run the ``vfoa`` command as ``python -m vfoa_ros.cli``."""

from vfoa_ros.cli.main import main

if __name__ == '__main__':
    main(prog_name='vfoa')
