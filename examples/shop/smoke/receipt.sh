#!/bin/sh
grep -qF '{total}' src/shop/receipt.tmpl
