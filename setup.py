"""Installs the library and the `vfoa` command without ROS. colcon uses CMakeLists.txt."""

from xml.etree import ElementTree

from setuptools import find_namespace_packages, setup

setup(
    version=ElementTree.parse('package.xml').findtext('version'),
    packages=[
        *find_namespace_packages(include=['vfoa_ros', 'vfoa_ros.*'], exclude=['*.__pycache__']),
        'vfoa_ros.definitions',
    ],
    # Bags are read and written from the message definitions, which needs no ROS.
    package_dir={'vfoa_ros.definitions': 'msg'},
    package_data={'': ['*']},
)
