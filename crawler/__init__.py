"""Scrapy: sources, spiders, rate limits and the network guard."""
