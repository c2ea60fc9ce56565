#!/bin/bash
# mock-toolkit.sh DIR: a copy of the toolkit in use, made of links, so that a
# test can replace some of its programs.
set -eu
variables=$(cudaclang -v 2>&1 || true)
top=$(sed -n 's/^#\$ TOP=//p' <<<"$variables")
mkdir -p "$1/bin" "$1/nvvm"
ln -s "$top"/bin/{ptxas,fatbinary,nvlink} "$1/bin"
ln -s "$(sed -n 's/^#\$ NVVMIR_LIBRARY_DIR=//p' <<<"$variables")" "$1/nvvm/libdevice"
ln -s "$(sed -n 's/^#\$ INCLUDES=-I//p' <<<"$variables")" "$1/include"
ln -s "$(sed -n 's/^#\$ LIBRARIES=.* -L//p' <<<"$variables")" "$1/lib64"
