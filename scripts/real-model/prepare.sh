#!/bin/sh
# Downloads SmolLM2-360M-Instruct, and makes an 8-bit and a 4-bit GGUF of it.
# It needs python3, unshare and ip, and `ollama` and `llama-quantize` on the PATH.
set -eu
folder="$HOME/.cache/vendortrace-real-model"
mkdir -p "$folder/home"
cd "$folder"

if [ ! -f f16.gguf ]; then
  python3 -m venv venv
  venv/bin/pip install --quiet huggingface_hub
  venv/bin/hf download HuggingFaceTB/SmolLM2-360M-Instruct --local-dir source \
    --include '*.json' --include model.safetensors --include merges.txt --exclude 'onnx/*'
  echo "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e  source/model.safetensors" | sha256sum --check

  # Ollama converts safetensors without PyTorch.
  echo "FROM ./source" > Modelfile
  HOME="$folder/home" OLLAMA_MODELS="$folder/ollama-models" OLLAMA_NO_CLOUD=1 unshare -rn sh -ec '
    ip link set lo up
    ollama serve > ollama.log 2>&1 &
    trap "kill $!" EXIT
    until ollama list > /dev/null 2>&1; do kill -0 $!; sleep 1; done
    ollama create imported
    ln "$(ollama show imported --modelfile | sed -n "s/^FROM //p")" f16.gguf'
fi

# Ollama does not recognise this model's pre-tokenizer. Its default would split " \"" and "It's" wrongly.
for type in q8_0 q4_0; do
  [ -f $type.gguf ] || llama-quantize --override-kv tokenizer.ggml.pre=str:smollm f16.gguf $type.gguf $type
done
