#!/usr/bin/env bash
# Installs the software drivers and Chromium that are missing, on Debian or Ubuntu.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu. Run 'gpuconform doctor' to see which drivers to install."
  exit 0
fi

missing=()
for package in libegl1 libgl1 libgl1-mesa-dri libvulkan1 mesa-vulkan-drivers; do
  [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
if [ -z "${GPUCONFORM_CHROMIUM:-}" ] && [ -z "$(command -v chromium chromium-browser google-chrome google-chrome-stable)" ]; then
  missing+=(chromium)
fi
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing with apt-get: ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
