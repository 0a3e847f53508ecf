"""DINOv2-small, a pretrained network, as a descriptor. Its libraries are imported only when it is used."""

import os

# Unless this is set before it is imported, ONNX Runtime sends reports of its use to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
