#!/usr/bin/env bash
# Installs the software drivers and browsers that are missing, on Debian or Ubuntu.
# The arguments name the extras to install for, or sdl2 for examples/sdl2.c. With none, it is all of them.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu. Run 'gpuconform doctor' to see which drivers to install."
  exit 0
fi

wanted=" ${*:-moderngl wgpu chromium firefox raylib sdl2} "
packages=()
[[ $wanted != *" moderngl "* && $wanted != *" firefox "* ]] || packages+=(libegl1 libgl1 libgl1-mesa-dri)
[[ $wanted != *" wgpu "* && $wanted != *" firefox "* ]] || packages+=(libvulkan1 mesa-vulkan-drivers)
[[ $wanted != *" firefox "* && $wanted != *" raylib "* ]] || packages+=(xvfb)
[[ $wanted != *" sdl2 "* ]] || packages+=(gcc libc6-dev pkg-config libsdl2-dev libcjson-dev)

missing=()
for package in "${packages[@]}"; do
  [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
if [[ $wanted == *" chromium "* && -z ${GPUCONFORM_CHROMIUM:-}$(command -v chromium chromium-browser google-chrome google-chrome-stable) ]]; then
  missing+=(chromium)
fi
if [[ $wanted == *" firefox "* && -z ${GPUCONFORM_FIREFOX:-}$(command -v firefox firefox-esr) ]]; then
  if grep -qx ID=ubuntu /etc/os-release; then
    echo "Ubuntu has Firefox only as a snap, which cannot be driven. Install Mozilla's own package:" >&2
    echo "https://support.mozilla.org/kb/install-firefox-linux" >&2
    exit 2
  fi
  missing+=(firefox-esr)
fi
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing with apt-get: ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
